"""The course as a static site, whose labs and checks run gdlib in the reader's browser.

Building: build -> pages -> running, which saves each lesson's script.
In the browser, with NumPy alone: worker -> replay, which follows that script.
"""
