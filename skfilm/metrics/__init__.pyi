from ._genres import label_accuracy as label_accuracy
