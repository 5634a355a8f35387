"""The main window around the tabs: menus, files, dialogs and start-up."""
