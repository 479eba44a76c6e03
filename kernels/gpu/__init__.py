"""Triton kernels. Imported only once a tensor is on a CUDA device."""
