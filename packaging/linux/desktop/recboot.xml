<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-recboot">
    <comment>RecBoot project</comment>
    <icon name="recboot"/>
    <glob pattern="*.recboot"/>
  </mime-type>
</mime-info>
