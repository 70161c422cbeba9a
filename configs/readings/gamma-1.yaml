description: Euler SRC at γ = 1, the largest at which distance grows with every difference in grey
set: {euler-src.gamma: 1}
