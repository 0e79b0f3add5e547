# Each word through the text encoder.
name: encoder
