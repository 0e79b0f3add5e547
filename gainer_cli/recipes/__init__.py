"""The steps that particular models and presets take between the stages."""
