description: Euler SRC scaled as SRC is, to unit length after the map, at α = 0.005
set: {euler-src.unit_length: true, euler-src.alpha: 0.005}
