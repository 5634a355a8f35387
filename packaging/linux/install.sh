#!/bin/sh
# Adds this folder's RecBoot to the user's menu, file types and commands. The app stays where it is.
set -eu

app=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/recboot.desktop
file_type=$data/mime/packages/recboot.xml
png=$data/icons/hicolor/256x256/apps/recboot.png
svg=$data/icons/hicolor/scalable/apps/recboot.svg
link=$HOME/.local/bin/recboot

# pip and pipx put their own recboot there. Ours is a link to a copy of the app, or to where one was.
link_is_ours() {
    [ ! -e "$link" ] || [ -e "$(dirname "$(readlink -f "$link")")/desktop/recboot.desktop" ]
}

write_entry() {
    # Exec is unescaped twice: as a string, then as a quoted argument.
    program=$(printf '%s' "$app/recboot" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g')
    grep -v '^Exec=' "$app/desktop/recboot.desktop"
    printf 'Exec="%s" %%f\n' "$program"
}

refresh() {
    if command -v "$1" >/dev/null && [ -d "$2" ]; then "$1" "$2" 2>/dev/null; fi
}

case "$*" in
"")
    case $app in *%*)
        echo "Menus cannot start a program whose path has a % in it. Move $app first." >&2
        exit 1
        ;;
    esac
    for file in "$entry" "$file_type" "$png" "$svg" "$link"; do mkdir -p "$(dirname "$file")"; done
    write_entry >"$entry"
    cp -f "$app/desktop/recboot.xml" "$file_type"
    cp -f "$app/desktop/recboot.png" "$png"
    cp -f "$app/desktop/recboot.svg" "$svg"
    if link_is_ours; then
        ln -sf "$app/recboot" "$link"
    else
        echo "$link is another program, so it was left alone."
    fi
    outcome="RecBoot is in your menu and opens .recboot files. If you move this folder, run this again."
    ;;
--remove)
    rm -f "$entry" "$file_type" "$png" "$svg"
    if link_is_ours; then rm -f "$link"; fi
    outcome="RecBoot is out of your menu. Delete this folder to remove the app itself."
    ;;
*)
    echo "Usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac
refresh update-mime-database "$data/mime"
refresh update-desktop-database "$data/applications"
echo "$outcome"
