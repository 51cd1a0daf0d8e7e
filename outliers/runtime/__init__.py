"""Where work runs: worker processes, Dask and the ONNX encoder."""
