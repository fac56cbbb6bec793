schedule: '*/15 * * * *'
