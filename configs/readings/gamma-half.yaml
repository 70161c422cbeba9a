description: Euler SRC at γ = 0.5, since Eq. 4 and the definition of A write α for γ
set: {euler-src.gamma: 0.5}
