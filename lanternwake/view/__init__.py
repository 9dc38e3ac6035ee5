"""Shows the rules' state and events: the reef below, the chart table above, and the sounds."""
