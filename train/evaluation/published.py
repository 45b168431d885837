"""Other tools' figures, in percent. They are quoted, not rerun: the weights are not available."""

from lance_train.evaluation.paper_results import WRONG_SYNTAX

# Mastropaolo, Pascarella and Bavota, "Using Deep Learning to Generate Complete Log Statements", ICSE 2022.
STATEMENTS = 12_020
SCENARIOS = ("multi-task", "LogStmt", "denoising", "no pre-training")
TABLE_3 = {
    "+**": (60.37, 62.22, 66.24, 61.39),
    "*+*": (60.20, 60.70, 65.40, 60.36),
    "**+": (13.74, 13.85, 16.90, 14.37),
    "+--": (15.50, 16.27, 15.14, 16.09),
    "-+-": (15.06, 14.45, 13.94, 14.71),
    "--+": (0.06, 0.10, 0.07, 0.05),
    "++-": (31.74, 32.79, 35.00, 31.73),
    "+-+": (0.29, 0.29, 0.35, 0.39),
    "-++": (0.56, 0.60, 0.71, 0.75),
    "+++": (12.32, 12.33, 15.20, 12.69),
    WRONG_SYNTAX: (5.77, 4.15, 2.33, 3.35),
}
# The rest is of its best model, which was pre-trained on denoising. The level is right; all three are.
TABLE_4 = {
    "trace": (61.67, 11.16),
    "debug": (67.41, 16.19),
    "info": (60.76, 10.93),
    "warn": (60.20, 9.59),
    "error": (76.10, 23.40),
    "fatal": (59.09, 13.63),
}
# Only the counts that its text states for a single bar.
FIGURES = {"figure_2": {"0": 7962, "1": 1842}, "figure_3": {"0": 7890, "1 to 50": 1864}}

# Position, level, message, all three, BLEU-4.
TOOLS = {
    "LANCE, on its own test set": (65.40, 66.24, 16.90, 15.20, 15.0),
    "FastLog, on LANCE's test set": (70.52, 71.60, 18.44, 16.61, None),
    "LANCE, on FastLog's new set": (52.05, 54.93, 2.28, 1.51, None),
    "FastLog, on its new set": (58.84, 59.63, 4.52, 3.11, None),
    "LANCE, on AL-Bench": (35.97, 37.70, 3.11, None, 6.70),
    "UniLog on DeepSeek-V3, on AL-Bench": (37.11, 60.66, 5.23, None, 11.62),
    "FastLog, on AL-Bench": (58.39, 62.15, 6.93, None, 20.14),
}
COPILOT_ON_LOGBENCH = {"level": 74.3, "bleu_4": 24.4}
