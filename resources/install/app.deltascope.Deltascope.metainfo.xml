<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.deltascope.Deltascope</id>
  <name>Deltascope</name>
  <summary>Inspect visual regressions in images and signal traces</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Drop two images, two signal traces or two folders on Deltascope to see where and by how much
      they differ. Tune tolerances and masks, approve or reject each change, and export a report.
      A command line gives the same verdicts in continuous integration.
    </p>
  </description>
  <launchable type="desktop-id">deltascope.desktop</launchable>
  <provides>
    <binary>deltascope</binary>
    <binary>deltascope-gui</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
