# Data: the 50 states and DC in 2009, from the Statistical Abstract of the United States
# (public domain), as shipped in statsmodels' statecrime data set.
# The pairwise judgements are illustrative: they are made up, and are no expert's.
title: Social conditions of the US states, 2009 (illustrative weights)
language: $language
params: {data: states.csv, language: en, formats: [html, md]}
steps:
  data:
    use: load
    path: $data
    id: state
    indicators:
      safety:
        violent crime: cost
        murder: cost
      high school graduates: benefit
      poverty: cost
  scaled: {use: normalise, data: data, method: minmax}
  weights:
    use: ahp
    matrices:
      goal:
        - poverty = 2 safety
        - poverty = 3 high school graduates
        - safety = 2 high school graduates
      safety: [violent crime = 2 murder]
  ranking: {use: gra, data: scaled, weights: weights}
  robustness: {use: sensitivity, of: ranking}
  report: {use: report, formats: $formats}
