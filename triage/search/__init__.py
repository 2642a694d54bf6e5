"""The search box: `query` reads what was typed, `finding` asks the index, and `lines` shows what matched."""
