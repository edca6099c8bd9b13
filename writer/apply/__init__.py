"""A patch applied to a draft of the model. No text is touched."""
