"""Runs the CUDA code on a real GPU, under NVIDIA's compute-sanitizer."""
