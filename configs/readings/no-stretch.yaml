description: Euler SRC maps grey levels as they are, without stretching each image
set: {euler-src.stretch: false}
