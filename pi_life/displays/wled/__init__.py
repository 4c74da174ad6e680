"""A WLED matrix on the network, or any other receiver of DDP."""
