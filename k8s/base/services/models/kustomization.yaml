resources: [../../../template]
nameSuffix: -models
labels:
  - {pairs: {app.kubernetes.io/component: models}, includeSelectors: true}
