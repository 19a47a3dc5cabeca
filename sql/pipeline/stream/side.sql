-- Each side gets a database of its own for the views that follow. So it has its own watermark,
-- and no side can hold another back or make it late.
CREATE DATABASE default_catalog.`${side}`;

USE default_catalog.`${side}`;
