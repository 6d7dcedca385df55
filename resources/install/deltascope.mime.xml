<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <magic priority="50">
      <match type="string" offset="0" value="\x93NUMPY"/>
    </magic>
    <glob pattern="*.npy"/>
  </mime-type>
</mime-info>
