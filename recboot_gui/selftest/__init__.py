"""`recboot self-test`: scripted walks ("tours") through the real window, one per tab."""
