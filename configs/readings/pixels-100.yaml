description: Downsampling to about 100 pixels
set: {pixels: 100}
