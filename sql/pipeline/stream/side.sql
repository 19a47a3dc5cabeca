-- Each side gets a database of its own for the views that follow. So it has its own watermark,
-- and neither side can hold the other back or make it late.
CREATE DATABASE default_catalog.`${side}`;

USE default_catalog.`${side}`;
