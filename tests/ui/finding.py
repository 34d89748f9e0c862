def bound(page, name):
    """The widget that `bound.to` was last given `name` for."""
    return page.get_by_key(page.session_state["bound"][name].key)
