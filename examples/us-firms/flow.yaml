# Data: Grunfeld's investment data for 11 firms (public domain), as recreated by Kleiber and
# Zeileis (2008) and shipped in statsmodels. The two ratios are derived from it.
# The panel's judgements are illustrative: they are made up, and are no expert's.
title: Strength of 11 US firms, 1945–1954 (illustrative judgements)
language: $language
params: {data: firms.csv, language: en, formats: [html, md]}
steps:
  data:
    use: load
    path: $data
    id: firm
    time: year
    indicators:
      size: {investment: benefit, market value: benefit, capital stock: benefit}
      vigour: {investment rate: benefit, value to capital: benefit}
  scaled: {use: normalise, data: data}
  panel:
    use: ahp
    matrices:
      goal: [vigour = 2 size]
      vigour: [investment rate = 2 value to capital]
      size:
        experts:
          first: [market value = 2 investment, market value = 3 capital stock, investment = 2 capital stock]
          second: [market value = 4 investment, market value = 5 capital stock]
  entropy: {use: entropy, data: scaled}
  critic: {use: critic, data: scaled}
  weights: {use: combine, weights: [panel, entropy, critic], method: game}
  ranking: {use: gra, data: scaled, weights: weights}
  closeness: {use: topsis, data: scaled, weights: weights}
  grades: {use: grade, data: ranking, grades: [strong, middling, weak]}
  obstacles: {use: obstacle, data: scaled, weights: weights}
  robustness: {use: sensitivity, of: ranking}
  outlook: {use: forecast, data: ranking, horizon: 2}
  report: {use: report, formats: $formats}
