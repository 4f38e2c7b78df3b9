# The variances that `gardenpath power` uses for a study without reading times. `--variances-from sap` computes
# them from the study `sap`, and a test checks that they match. All but mean_ms are standard deviations in log ms.
source: the self-paced reading of NP/Z sentences in the SAP benchmark (Huang et al. 2024)
regions:
  span:
    {mean_ms: 503, residual: 0.292, participant: {mean: 0.323, effect: 0.161}, item: {mean: 0.050, effect: 0.046}}
  position 0:
    {mean_ms: 491, residual: 0.402, participant: {mean: 0.352, effect: 0.186}, item: {mean: 0.036, effect: 0.034}}
  position 1:
    {mean_ms: 539, residual: 0.417, participant: {mean: 0.319, effect: 0.175}, item: {mean: 0.056, effect: 0.065}}
  position 2:
    {mean_ms: 480, residual: 0.357, participant: {mean: 0.260, effect: 0.089}, item: {mean: 0.064, effect: 0.049}}
