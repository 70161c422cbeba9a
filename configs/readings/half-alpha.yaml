description: Euler SRC on Eq. 9, which drops the ½ and so halves α
set: {euler-src.alpha: 0.25}
