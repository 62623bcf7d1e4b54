"""The checks of `shoptalk doctor`. They change nothing, so they may run beside `serve`."""
