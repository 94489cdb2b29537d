"""Reading recordings and photos."""
