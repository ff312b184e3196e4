package dev.jackdaw.controller.webhook;

import java.util.List;

/** Where the webhook's certificates come from. */
interface CertificateSource {
  /**
   * The certificate to move to, and then any older one that may be used until it is trusted.
   *
   * @param leads whether this replica may write
   * @throws WebhookUnavailable if there is none
   */
  List<ServingCertificate> load(boolean leads);
}
