site_name: x
