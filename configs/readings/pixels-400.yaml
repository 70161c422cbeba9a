description: Downsampling to about 400 pixels
set: {pixels: 400}
