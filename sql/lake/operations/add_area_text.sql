MERGE INTO area_texts
USING (VALUES (${position})) AS new (position)
    ON area_texts.service_area = '${address}' AND area_texts.position = new.position
WHEN NOT MATCHED
THEN INSERT VALUES ('${address}', ${position}, '${part}');
