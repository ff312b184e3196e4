team: support
description: A bot that answers the FAQ. The sandbox is off for speed.
monthlyGpuHourLimit: 1200
