"""The Interview tab and the full-screen kiosk, which show the same stage."""
