"""Other libraries as models, so that `gainer reproduce trade` treats them as it treats ours."""
