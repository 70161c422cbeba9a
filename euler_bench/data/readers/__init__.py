"""From files to labelled samples, whoever's they are."""
