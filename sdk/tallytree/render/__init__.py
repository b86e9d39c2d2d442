"""Draws a page. Python decides what to show and how it reads; the modules in web/ only draw it."""
