"""The scripts that are written without spaces, so that each of their signs counts as a word."""

IDEOGRAPHS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han, as ranges for a pattern's set
