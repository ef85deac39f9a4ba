"""R's interface: its names, argument order, defaults, shapes and 1-based labels."""
