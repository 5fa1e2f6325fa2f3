"""VADER on each text of a JSON Lines file."""

import json
import sys
from pathlib import Path

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

analyzer = SentimentIntensityAnalyzer()
with Path(sys.argv[1]).open() as lines:
    print(sum(analyzer.polarity_scores(json.loads(line)["text"])["compound"] for line in lines))
