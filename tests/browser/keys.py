"""Using a page as a person does. Filling a box would hide one that takes no typing."""


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def type_into(page, name, text):
    """In place of what the box holds. A newline is the Enter key."""
    box(page, name).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)


def upload(page, name, text):
    """On the Read page."""
    chooser = page.locator("details", has_text="Upload a file")
    if chooser.get_attribute("open") is None:
        page.get_by_text("Upload a file").click()
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    chooser.locator("input[type=file]").set_input_files(file)
