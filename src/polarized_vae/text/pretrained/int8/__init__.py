"""The backbone and the check in 8-bit integers on ONNX Runtime: how a trained model runs on a CPU."""
