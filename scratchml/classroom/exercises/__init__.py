"""The exercises of the library, one module each."""
