"""From raw text to `Tokens`: cleaning, tokenizing, tagging."""
