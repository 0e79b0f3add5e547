title: "GAINER Figure 2: radius against degree on Cora"
paper: gainer
kind: radii
measures: [radius]
row_header: Threshold
seeds: 1
quick: []
overrides: [dataset=cora, model=sgr]
plot: {x_label: Degree, log_x: true}
columns:
  - {name: degree}
rows:
  - {name: τ = 0.05, overrides: [tau=0.05]}
  - {name: τ = 0.1, overrides: [tau=0.1]}
  - {name: τ = 0.15, overrides: [tau=0.15]}
notes:
  - The radius is measured to the over-smoothed limit, as the paper's Equation 4 gives every node
    the radius 0. The paper does not name its τ.
  - Nodes are grouped in bins that widen to the right, where there are few.
