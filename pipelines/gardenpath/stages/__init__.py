"""The commands behind dvc.yaml: prepare, one stage for each measure and model, and build."""
