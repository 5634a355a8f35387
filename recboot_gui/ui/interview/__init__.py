"""The interview's widgets, shared by the Interview tab and the full-screen kiosk.

`InterviewView` shows one screen at a time. The screens read their state from an
`InterviewController` and forward the visitor's actions to it. They are painted by hand, in the
resolution-independent units of `canvas`, so that they scale to any display.
"""
