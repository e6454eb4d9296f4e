"""Pretrained models: their files, their engine and their vectors."""
